package: onceward
output: types.gen.go
generate:
  models: true
output-options:
  exclude-schemas: [ListedStep] # list.go has a typed one.
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [SKU, XLSX]
  # The module then needs nothing but the standard library.
  type-mapping:
    string:
      formats:
        uuid: {type: string}
