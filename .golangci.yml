version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Avo is meant to be dot-imported, so that a generator reads like assembly.
      - path: asm/_gen/
        text: dot-imports
      # Cgo rewrites a call that passes a pointer into code with "0 == 0" in it.
      - path: (petsc|zoltan)\.go$
        text: dupSubExpr
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
