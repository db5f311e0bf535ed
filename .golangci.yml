version: "2"

run:
  build-tags: [toolchain]

linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Errors of Close, Remove and printing may go unchecked.
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
