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
    # Imports run one way: cmd → webhooks, reconciler, CLI → validation, defaulting → workload → api.
    depguard:
      rules:
        api:
          files: ["${base-path}/api/**", "!$test"]
          deny:
            - {pkg: github.com/muster-dev/muster, desc: api is the bottom layer}
          allow: [github.com/muster-dev/muster/api]
          list-mode: lax
        workload:
          files: ["${base-path}/workload/**", "!$test"]
          deny:
            - {pkg: github.com/muster-dev/muster/validation, desc: an adapter translates and does not judge}
            - {pkg: github.com/muster-dev/muster/defaulting, desc: defaulting is built on workload}
        pure:
          files:
            - ${base-path}/workload/**
            - ${base-path}/validation/**
            - ${base-path}/defaulting/**
            - ${base-path}/internal/admission/**
            - "!$test"
          deny:
            - {pkg: github.com/muster-dev/muster/webhooks, desc: the webhooks are built on the core}
            - {pkg: github.com/muster-dev/muster/internal/cli, desc: the CLI is built on the core}
            - {pkg: github.com/muster-dev/muster/internal/reconciler, desc: the reconciler is built on the core}
            - {pkg: github.com/muster-dev/muster/internal/server, desc: the server is built on the core}
            - {pkg: k8s.io/client-go, desc: "the core has no client; facts are passed in"}
            - {pkg: sigs.k8s.io/controller-runtime, desc: "the core has no client; facts are passed in"}
            - {pkg: k8s.io/utils/clock, desc: the core has no clock}
            - {pkg: k8s.io/klog, desc: the core has no logger}
            - {pkg: github.com/go-logr, desc: the core has no logger}
        certs:
          files: ["${base-path}/certs/**", "!$test"]
          deny:
            - {pkg: github.com/muster-dev/muster, desc: certs knows nothing of workloads}
          allow: [github.com/muster-dev/muster/certs]
          list-mode: lax
        kinds:
          files: ["!${base-path}/workload/**", "!${base-path}/e2e/**", "!${base-path}/internal/build/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/jobset, desc: only an adapter knows a kind's own types}
            - {pkg: sigs.k8s.io/lws, desc: only an adapter knows a kind's own types}
            - {pkg: github.com/kubeflow, desc: only an adapter knows a kind's own types}
        leaves:
          files: ["!${base-path}/e2e/**", "!${base-path}/deploy/**", "!$test"]
          deny:
            - {pkg: github.com/muster-dev/muster/e2e, desc: e2e is a leaf}
            - {pkg: github.com/muster-dev/muster/deploy, desc: deploy is a leaf}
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

formatters:
  enable: [gci, gofumpt]
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
