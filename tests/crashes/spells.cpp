// A shared library for game.c.
namespace magic {
struct Spell {
    int *mana;
    __attribute__((noinline)) void cast(int cost) {
        *mana -= cost; /* casts */
    }
};
}  // namespace magic

extern "C" void fail_in_library(int *nowhere) {
    magic::Spell spell{nowhere};
    spell.cast(5); /* calls cast */
}
