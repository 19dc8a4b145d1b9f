{
  "format_version": 1,
  "path": "runs/r/try.jsonl",
  "sha256": "bd663b1c04b00a71806872841b92e191fe527f47e210cd788b0777ecb0eccaa9",
  "finished": true,
  "run": "https://example.org/runs/1",
  "commit": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
  "signed_at": "2026-12-25T15:49:36Z",
  "key": "APFe42zrk62poM3l+7OPZc6jhp2b+2yi7V4RhTerlcM=",
  "signature": "GePFNT8Rl+jdqwBmFChT7zpT2wPBdlFNceff8gMqi1aWzUO9szUi/B8zmln6RrAxepEOOFTgVSXpQQAWJxopAQ=="
}
