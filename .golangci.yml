version: "2"

run:
  build-tags: [toolchain]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    # Imports go one way: see docs/architecture.md. Each rule lists all of ours that its packages may import.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["${config-path}/vk/**", "${config-path}/spirv/**", "${config-path}/reference/**", "${config-path}/internal/dtype/**", "${config-path}/internal/overlap/**", "!$test"]
          deny: &ours [{pkg: github.com/vkblas/vkblas/, desc: that package is not below this one}]
        status:
          list-mode: lax
          files: ["${config-path}/internal/status/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
        kernel:
          list-mode: lax
          files: ["${config-path}/internal/kernel/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/spirv
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
        device:
          list-mode: lax
          files: ["${config-path}/internal/device/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/internal/status
            - github.com/vkblas/vkblas/internal/overlap
            - github.com/vkblas/vkblas/internal/kernel
        routine:
          list-mode: lax
          files: ["${config-path}/internal/routine/**", "${config-path}/internal/calllog/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
            - github.com/vkblas/vkblas/internal/kernel
            - github.com/vkblas/vkblas/internal/device
            - github.com/vkblas/vkblas/internal/routine
        usershader:
          list-mode: lax
          files: ["${config-path}/internal/usershader/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/spirv
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
        engine:
          list-mode: lax
          files: ["${config-path}/internal/engine/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
            - github.com/vkblas/vkblas/internal/overlap
            - github.com/vkblas/vkblas/internal/kernel
            - github.com/vkblas/vkblas/internal/device
            - github.com/vkblas/vkblas/internal/routine
            - github.com/vkblas/vkblas/internal/calllog
            - github.com/vkblas/vkblas/internal/usershader
        fronts:
          list-mode: lax
          files: ["${config-path}/blas/**", "${config-path}/internal/capi/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
            - github.com/vkblas/vkblas/internal/device
            - github.com/vkblas/vkblas/internal/routine
            - github.com/vkblas/vkblas/internal/engine
            - github.com/vkblas/vkblas/internal/capi
            - github.com/vkblas/vkblas/internal/front
            - github.com/vkblas/vkblas/internal/kernel
        harness:
          list-mode: lax
          files: ["${config-path}/internal/harness/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/vk
            - github.com/vkblas/vkblas/reference
            - github.com/vkblas/vkblas/internal/dtype
            - github.com/vkblas/vkblas/internal/status
            - github.com/vkblas/vkblas/internal/overlap
            - github.com/vkblas/vkblas/internal/kernel
            - github.com/vkblas/vkblas/internal/device
            - github.com/vkblas/vkblas/internal/routine
            - github.com/vkblas/vkblas/internal/engine
        dense:
          list-mode: lax
          files: ["${config-path}/dense/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/blas
            - github.com/vkblas/vkblas/lapack
        vkgonum:
          list-mode: lax
          files: ["${config-path}/vkgonum/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/blas
            - github.com/vkblas/vkblas/dense
        without-gonum:
          list-mode: lax
          files: ["$all", "!${config-path}/{vkgonum,examples,cmd}/**", "!${config-path}/internal/sweep/**", "!$test"]
          deny: [{pkg: gonum.org/, desc: "of the library, only vkgonum may bring gonum into a program"}]
        examples:
          list-mode: lax
          files: ["${config-path}/examples/**", "!$test"]
          deny: *ours
          allow:
            - github.com/vkblas/vkblas/blas
            - github.com/vkblas/vkblas/dense
            - github.com/vkblas/vkblas/lapack
        tools:
          list-mode: lax
          files: ["${config-path}/cmd/**", "${config-path}/internal/{check,bench,sweep,tune,cublas}/**", "!$test"]
          deny:
            - {pkg: github.com/vkblas/vkblas/internal/radeon, desc: it is for development alone}
            - {pkg: github.com/vkblas/vkblas/internal/nulldevice, desc: it is for development alone}
            - {pkg: github.com/vkblas/vkblas/internal/testenv, desc: it is for development alone}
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
