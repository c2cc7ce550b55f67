# Anyone may play, only the namespace "monitoring" may read metrics, and a world calls nobody.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: hearsay
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: hearsay
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: 7777, protocol: UDP}
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - {port: 9777, protocol: TCP}
