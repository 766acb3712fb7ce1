# What the seven deployments share.
- { op: add, path: /spec/template/spec/automountServiceAccountToken, value: false }
# Otherwise a Service named `peirce` would set PEIRCE_PORT.
- { op: add, path: /spec/template/spec/enableServiceLinks, value: false }
# Longer than PEIRCE_GRACE_SECONDS, so that a model call in flight is recorded.
- { op: add, path: /spec/template/spec/terminationGracePeriodSeconds, value: 660 }
- op: add
  path: /spec/template/spec/securityContext
  value:
    runAsNonRoot: true
    runAsUser: 10001
    fsGroup: 10001
    seccompProfile: { type: RuntimeDefault }
- op: add
  path: /spec/template/spec/volumes
  value:
    - { name: cache, emptyDir: {} }
    - { name: home, emptyDir: {} }
    - { name: tmp, emptyDir: {} }
- op: add
  path: /spec/template/spec/containers/0/volumeMounts
  value:
    - { name: cache, mountPath: /var/cache/peirce }
    - { name: home, mountPath: /var/lib/peirce }
    - { name: tmp, mountPath: /tmp }
- op: add
  path: /spec/template/spec/containers/0/securityContext
  value:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: { drop: [ALL] }
- op: add
  path: /spec/template/spec/containers/0/startupProbe
  value: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
- op: add
  path: /spec/template/spec/containers/0/livenessProbe
  value: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10, failureThreshold: 6 }
- op: add
  path: /spec/template/spec/containers/0/readinessProbe
  value: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 10 }
