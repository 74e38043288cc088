- id: muster-check
  name: muster check
  description: Find what would keep batch and training workloads from running. Builds Muster with Go.
  language: golang
  entry: muster check --allow-empty
  files: (?i)\.(ya?ml|json)$
  # A chart's templates are not YAML until they are rendered.
  exclude: (^|/)templates/
  # One process uses every core, and sees each Namespace beside the workloads in it.
  require_serial: true

- id: muster-check-system
  name: muster check
  description: The same, with the muster that is on the PATH.
  language: system
  entry: muster check --allow-empty
  files: (?i)\.(ya?ml|json)$
  exclude: (^|/)templates/
  require_serial: true
