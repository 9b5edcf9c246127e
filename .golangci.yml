version: "2"
run:
  build-tags: [full, guests]
linters:
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [comments, std-error-handling]
formatters:
  enable: [gofmt]
