{
  "format_version": 1,
  "path": "matches/s1/g001.json",
  "sha256": "ff57a674c711ccb79171317900ade4379be6944a600ee790d21ffbc7e0af678f",
  "finished": true,
  "run": "https://example.org/runs/1",
  "commit": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
  "signed_at": "2026-12-25T15:49:36Z",
  "key": "APFe42zrk62poM3l+7OPZc6jhp2b+2yi7V4RhTerlcM=",
  "signature": "tNWJ39HjlseHp5Te4g9iDroJHH49ZSLYkxazhidNuXzmYLzoiAxEVI8fx1XdXKFtyEpy6vd31nuhCvXkg9FpDQ=="
}
