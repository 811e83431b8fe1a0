version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, usestdlibvars]
  settings:
    misspell:
      locale: ""
  exclusions:
    generated: strict
formatters:
  enable: [gofmt]
