# Several worlds, each a pod with its own settings, volume and address.
# kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hearsay

resources:
  - namespace.yaml
  - worlds.yaml
  - services.yaml
  - network-policy.yaml

# Where you pushed the image of deploy/Dockerfile.
images:
  - name: hearsay
    newName: registry.invalid/hearsay
    newTag: 0.1.0

# To add a world: count it here, name its settings below, and give it a Service in services.yaml.
replicas:
  - name: hearsay
    count: 2

configMapGenerator:
  - name: hearsay-settings
    files:
      - hearsay-0.toml
      - hearsay-1.toml
