# The base, with one NATS and one MongoDB server, for a trial. Production wants three of each.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: peirce
resources: [../base, nats.yml, mongo.yml]
