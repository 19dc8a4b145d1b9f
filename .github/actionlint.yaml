paths:
  .github/workflows/play.yml:
    ignore:
      # GitHub has this key, and actionlint 1.7.12 does not know it yet. A test checks its value.
      - unexpected key "queue" for "concurrency" section
