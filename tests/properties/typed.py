"""What might be typed into a field: sound values, values at its limits, and junk."""

from hypothesis import strategies as st

from skirmish.rules.engine.inputs import Choice, Flag, Number, Outline, Ref, Refs, Text, Waypoints, Whole

AWKWARD = [
    *("", " ", "\0", "a\0b", "\t\r\n", "\u200b", "\u202e", "\ufeff", "\U0001f5e1" * 80, "ß" * 80, "x" * 81, "x" * 3000),
    *("-1", "0", "-0", "1", "0,5", "1e999", "nan", "inf", "9" * 12, "9" * 30, "9" * 5000, "²", "٣", "1_0", "1 2"),
    *("%s %(x)s", "{0}", "{{ x }}", "<b>", "=1+1", "'", '"', "\\", "../x", "gm", "spectators", "battle", "turn"),
]
# For fields with a grammar of their own: dice, damage, skills.
FRAGMENTS = [*"d+-x(),; .", "0", "1", "3", "6", "200", "999", "1d", "2d6", " cr", " pi+", "Shield ", "Fast-Draw "]

# No browser can send a lone surrogate, but a file name or an argument on the command line can hold one.
junk = st.sampled_from([*AWKWARD, "\ud800"]) | st.text(max_size=12)
sendable = st.sampled_from(AWKWARD) | st.text(max_size=12)
notation = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=7).map("".join)

metres = st.integers(0, 20) | st.floats(-1, 25) | st.sampled_from([0.0004, 0.001, 0.5, -5000, 5000])
cells = st.integers(-1, 25)


def within(field, ids=("",)):
    """Text that the field's own reader is likely to pass, so that it reaches the rules."""
    match field:
        case Number(low=low, high=high):
            kind, low, high = (st.integers, int(low), int(high)) if isinstance(field, Whole) else (st.floats, low, high)
            usual = kind(max(low, min(0, high)), min(high, max(low, 25)))
            return (st.sampled_from([low, high]) | usual | kind(low, high)).map(field.show)
        case Flag():
            return st.sampled_from(["yes", "no"])
        case Choice(options=options):
            return st.sampled_from([*map(str, options)])
        case Ref():
            return st.sampled_from(ids)
        case Refs():
            return st.lists(st.sampled_from(ids), max_size=4).map(" ".join)
        case Outline():
            return st.lists(st.tuples(metres, metres), min_size=1, max_size=5).map(field.show)
        case Waypoints():
            return st.lists(st.tuples(cells, cells, st.integers(-1, 2)), max_size=3).map(field.show)
        case Text(length=length):
            return notation | st.sampled_from(["Ż" * length, "Żółw"])
    return notation


def typed_into(field, ids=("",), junk=junk):
    sound = within(field, ids)
    return st.integers(0, 3).flatmap(lambda lot: sound if lot < 3 else junk)
