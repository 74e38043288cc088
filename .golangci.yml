version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - fatcontext
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The order of Muster's own packages is held by a test, to the picture in docs/architecture.md.
    depguard:
      rules:
        pure:
          files:
            - ${base-path}/workload/**
            - ${base-path}/validation/**
            - ${base-path}/defaulting/**
            - ${base-path}/internal/admission/**
            - ${base-path}/internal/diagnosis/**
            - ${base-path}/internal/facts/**
            - ${base-path}/internal/fit/**
            - ${base-path}/internal/gang/**
            - ${base-path}/internal/kube/**
            - ${base-path}/internal/plan/**
            - ${base-path}/internal/policy/**
            - ${base-path}/internal/predict/**
            - ${base-path}/internal/tpu/**
            - "!$test"
          deny:
            - {pkg: k8s.io/client-go, desc: "the core has no client; facts are passed in"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: "the core has no client; facts are passed in"}
            - {pkg: k8s.io/utils/clock, desc: the core has no clock}
            - {pkg: k8s.io/klog, desc: the core has no logger}
            - {pkg: github.com/go-logr, desc: the core has no logger}
        kinds:
          files: ["!${base-path}/workload/kinds/**", "!${base-path}/e2e/**", "!${base-path}/internal/testing/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/jobset, desc: only an adapter knows a kind's own types}
            - {pkg: github.com/ray-project, desc: only an adapter knows a kind's own types}
            - {pkg: sigs.k8s.io/lws, desc: only an adapter knows a kind's own types}
            - {pkg: github.com/kubeflow, desc: only an adapter knows a kind's own types}
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      tb: {name: false, begin: false}
      test: {begin: false}
      benchmark: {begin: false}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [gocognit, unparam]}
      - {path: internal/testing/fakecluster/, text: exported method, linters: [revive]} # The interface has the comments.

formatters:
  enable: [gci, gofumpt]
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
