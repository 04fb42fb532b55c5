import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from harness.tools.inline_toml import assignment

texts = st.text("a\"'\\\n\x7f\u2028[]{}, \U0001f400", max_size=6)
values = st.recursive(
    texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2)
)


@settings(derandomize=True, deadline=None, database=None)
@given(texts, values)
def test_any_value_is_one_line_that_reads_back(key, value):
    line = assignment(key, value)
    assert "\n" not in line and tomllib.loads(line) == {key: value}
