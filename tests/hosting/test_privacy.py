import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.hosting.privacy import leaks_in, redacted, secrets_among
from bench.records.signatures import SigningKey

PRIVATE = [
    "sk-" + "ant-api03-" + "aB3d" * 10,
    "AIza" + "x1Y2z" * 7,
    "ghp_" + "aB3" * 12,
    SigningKey.generate().secret,
    "https://discord.com/api/webhooks/123/" + "aB3-" * 10,
    "http://me:hunter2@localhost/v1",
    "ada@lovelace.dev",
    "/home/ada/decks/x.ydk",
    "file:///Users/ada/x",
    "C:\\Users\\ada\\x",
]
HONEST = [
    "model@high",
    "claude@20250101",
    "gpt-5@4.1",
    "/v1/chat",
    "react:openai:gpt-5.1@high",
    "@Ignister and\n@cf.meta",
    "https://example.org/home/page",
    "a risk-free-and-task-oriented-approach-2",
    "git@github.com:owner/name",
]


@pytest.mark.parametrize("text", PRIVATE, ids=range(len(PRIVATE)))
def test_private_text_is_found_behind_escapes_and_never_quoted(text):
    escaped = '{"note": "' + "".join(f"\\u{ord(letter):04x}" for letter in text) + '"}'
    for line in (json.dumps({"note": f"see\n{text}"}), escaped, json.dumps({"note": escaped})):
        content = b"{}\n" + line.encode()
        finding, *_ = leaks_in(content)
        assert finding.message.startswith("line 2 (note) holds")
        assert text not in finding.message
        assert not leaks_in(redacted(content))


@pytest.mark.parametrize("text", HONEST)
def test_honest_text_passes(text):
    assert leaks_in(json.dumps({"note": text}).encode()) == []


def test_only_real_secrets_are_taken_from_variables():
    variables = {"A_API_KEY": "0f3a9c77e1", "B_API_KEY": "not-needed", "LLM_MODEL": "gpt-5-mini"}
    assert secrets_among(variables) == {"0f3a9c77e1"}


@settings(max_examples=40)
@given(st.text(), st.sampled_from(PRIVATE[:3] + PRIVATE[4:]), st.text())
def test_redacting_leaves_clean_json_and_the_other_fields(before, private, after):
    cleaned = redacted(json.dumps({"note": f"{before} {private} {after}", "move": "d3"}).encode())
    assert not leaks_in(cleaned)
    assert json.loads(cleaned)["move"] == "d3"
    assert private not in json.loads(cleaned)["note"]
