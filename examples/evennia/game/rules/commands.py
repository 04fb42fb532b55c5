from evennia import Command, default_cmds

BALM_AMOUNT = 12
BALM_ROUNDS = 2


class PromptingCommand(Command):
    def at_post_cmd(self) -> None:
        self.caller.show_vitals()


class CmdBalm(PromptingCommand):
    """Rub in a balm, which heals over the next rounds."""

    key = "balm"

    def func(self) -> None:
        if self.caller.db.balm:
            self.msg("One balm at a time.")
        else:
            self.caller.add_effect("Balm", BALM_AMOUNT, BALM_ROUNDS)
            self.msg("You rub in the balm.")


class CmdConditions(PromptingCommand):
    """List what ails or aids you."""

    key = "conditions"

    def func(self) -> None:
        self.msg(f"Conditions: {', '.join(self.caller.db.conditions) or 'none'}.")


class CharacterCmdSet(default_cmds.CharacterCmdSet):
    def at_cmdset_creation(self) -> None:
        super().at_cmdset_creation()
        self.add(CmdBalm())
        self.add(CmdConditions())
