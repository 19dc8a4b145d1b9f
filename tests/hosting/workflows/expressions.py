"""As much of GitHub's expression language as the workflows use."""

import json
import re

_TOKEN = re.compile(r"\s*('[^']*'|\d+|[\w.-]+|==|!=|&&|\|\||[!()>])")
_EMBEDDED = re.compile(r"\$\{\{(.*?)\}\}")


def evaluate(expression, context):
    tokens = _TOKEN.findall(expression)
    assert "".join(tokens).replace(" ", "") == "".join(expression.split()), f"cannot read {expression}"
    functions = {"always": lambda: True, "cancelled": lambda: False, "fromJSON": json.loads}

    def take(*wanted):
        return tokens.pop(0) if tokens and tokens[0] in wanted else None

    def either():
        value = both()
        while take("||"):
            other = both()
            value = value or other
        return value

    def both():
        value = comparison()
        while take("&&"):
            other = comparison()
            value = value and other
        return value

    def comparison():
        left = atom()
        match take("==", "!=", ">"):
            case None:
                return left
            case ">":
                return int(left or 0) > atom()
            case sign:
                return (text(left).lower() == text(atom()).lower()) == (sign == "==")

    def atom():
        if take("!"):
            return not atom()
        if take("("):
            value = either()
            assert take(")")
            return value
        token = tokens.pop(0)
        if take("("):
            arguments = [] if tokens[0] == ")" else [either()]
            assert take(")")
            return functions[token](*arguments)
        if token.startswith("'"):
            return token[1:-1]
        if token.isdigit():
            return int(token)
        top, *keys = token.split(".")
        value = context[top]
        for key in keys:
            value = (value or {}).get(key)
        return value

    result = either()
    assert not tokens, f"cannot read {expression}"
    return result


def text(value):
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def fill(template, context):
    return _EMBEDDED.sub(lambda found: text(evaluate(found[1], context)), text(template))


def holds(condition, context, all_well):
    """Whether an `if:` lets its step or job run. One that asks nothing of the status needs success."""
    if condition is None:
        return all_well
    asks = "always()" in condition or "cancelled()" in condition
    return (asks or all_well) and bool(evaluate(_EMBEDDED.sub(r"\1", condition), context))
