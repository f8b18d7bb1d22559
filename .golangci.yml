version: "2"
linters:
  default: standard
  disable:
    - govet # make lint runs go vet itself
  enable:
    - misspell
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    staticcheck:
      # Error strings are Python's messages, which do not follow Go's capitalisation.
      # The loops that S1001 and S1011 would replace are faster than copy and append for a value or two.
      checks: [all, -S1001, -S1011, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
formatters:
  enable:
    - gofmt
