# The six services and the gateway, for servers that you run. docs/deployment.md lists the secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [services.yml, gateway.yml]
labels:
  - pairs: { app.kubernetes.io/name: peirce }
    includeSelectors: true
patches:
  - path: every-pod.yml
    target: { kind: Deployment }
configMapGenerator:
  - name: peirce
    literals:
      - PEIRCE_MODEL=local
      - PEIRCE_ALLOWED_HOSTS=gateway
# Give each a newName in your registry.
images:
  - { name: peirce-analyst, newTag: 0.1.0 }
  - { name: peirce-synthesizer, newTag: 0.1.0 }
  - { name: peirce-challenger, newTag: 0.1.0 }
  - { name: peirce-integrator, newTag: 0.1.0 }
  - { name: peirce-verdict, newTag: 0.1.0 }
  - { name: peirce-aggregator, newTag: 0.1.0 }
  - { name: peirce-gateway, newTag: 0.1.0 }
