"""A tree in words, so that nobody has to guess how it was understood."""

from fractions import Fraction

from oddsmith.notation import tree
from oddsmith.notation.tree import Call, Chain, Faces, Group, Labelled, Node, Picks, Pool, Rank
from oddsmith.words import listed

_SIDED = {
    2: "two",
    3: "three",
    4: "four",
    6: "six",
    8: "eight",
    10: "ten",
    12: "twelve",
    20: "twenty",
}
_OPERATIONS = {
    "+": "plus {}",
    "-": "minus {}",
    "*": "times {}",
    "/": "divided exactly by {}",
    "//": "divided by {}, rounded down",
    "÷": "divided by {}, rounded down",
    "%": "modulo {}",
}
_TESTS = {
    "<": "under {}",
    "<=": "{} or less",
    ">": "over {}",
    ">=": "{} or more",
    "=": "{}",
    "!=": "anything but {}",
    "highest": "the highest face",
    "lowest": "the lowest face",
    "even": "an even number",
    "odd": "an odd number",
}
_CALLS = {
    "max": "the highest of {}",
    "min": "the lowest of {}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded",
    "abs": "the size of {}",
    "trunc": "{}, without any fraction",
    "negate": "minus {}",
}
_SCORES = {
    "counts": "count those showing {}",
    "off": "take 1 off for each showing {}",
    "deducts": "count -1 for each showing {}",
    "negates": "subtract each showing {}",
}


def in_words(node: Node) -> str:
    match node:
        case Pool() | Group():
            steps = [*map(_modifier, node.modifiers)]
            steps += [_SCORES[way].format(_picks((test,))) for test, way in node.scores]
            return ", ".join([_dice(node), *steps])
        case Chain(first, ((sign, other),)) if sign in tree.COMPARISONS:
            return (
                f"1 if the total of {_part(first)} is {_TESTS[sign].format(_part(other))}, else 0"
            )
        case Chain(first, ()):
            return in_words(first)
        case Chain(first, rest):
            return " ".join(
                [_part(first), *(_OPERATIONS[s].format(_part(each)) for s, each in rest)]
            )
        case Call(name, arguments):
            return _CALLS[name].format(listed([_part(each) for each in arguments]))
        case Labelled(inner, label):
            return f"{_part(inner)} [{label}]"
    return shown(node)


def shown(value: tree.Value) -> str:
    whole = not isinstance(value, Fraction) or value.denominator == 1
    return str(value) if whole else f"{float(value):.12g}"


def _part(node: Node) -> str:
    bare = isinstance(node, Pool) and not node.modifiers and not node.scores
    return (
        in_words(node)
        if bare or isinstance(node, int | Fraction | Labelled)
        else f"({in_words(node)})"
    )


def _dice(node: Pool | Group) -> str:
    if isinstance(node, Group):
        members = listed([_part(each) for each in node.members])
        return f"{'all the dice' if node.merges else 'the totals'} of {members}"
    count, noun = _part(node.number), "die" if node.number == 1 else "dice"
    if node.die == tree.D66:
        return f"{count} d66 (a d6 for tens and a d6 for units)"
    if isinstance(node.die, Faces):
        return f"{count} {noun} with faces {', '.join(map(str, node.die.values))}"
    if isinstance(node.die, int) and node.die in _SIDED:
        return f"{count} {_SIDED[node.die]}-sided {noun}"
    return f"{count} {noun} of {_part(node.die)} sides"


def _picks(picks: Picks) -> str:
    def words(pick: tree.Test | Rank) -> str:
        if isinstance(pick, Rank):
            return f"the {'highest' if pick.highest else 'lowest'} {pick.number}"
        return _TESTS[pick.sign].format(pick.number)

    return listed(map(words, picks), "and" if isinstance(picks[0], Rank) else "or")


def _modifier(modifier: tree.Modifier) -> str:
    if isinstance(modifier, tree.Clamp):
        return f"count each as at {'least' if modifier.is_floor else 'most'} {modifier.number}"
    which = _picks(modifier.picks)
    if not isinstance(modifier.picks[0], Rank):
        which = f"any showing {which}"
    if isinstance(modifier, tree.Keep):
        return f"{'drop' if modifier.drops else 'keep'} {which}"
    most = f", {modifier.most} at most" if modifier.most is not None else ""
    if isinstance(modifier, tree.Reroll):
        return f"reroll {which} {'once' if modifier.once else 'until clear'}{most}"
    verb = "compound" if modifier.compounds else "explode"
    once = " once" if modifier.once else ""
    lessened = " at -1 a roll" if modifier.penetrates else ""
    return f"{verb} {which}{once}{lessened}{most}"
