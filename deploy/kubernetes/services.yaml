# Names the pods inside the cluster, for collecting their metrics.
apiVersion: v1
kind: Service
metadata:
  name: hearsay
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: hearsay
  ports:
    - {name: metrics, port: 9777, targetPort: metrics, protocol: TCP}
---
# A public address for each world. The Local policy keeps a player's own address, which the server
# needs for max_per_address.
apiVersion: v1
kind: Service
metadata:
  name: hearsay-0
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector:
    statefulset.kubernetes.io/pod-name: hearsay-0
  ports:
    - {name: game, port: 7777, targetPort: game, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata:
  name: hearsay-1
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector:
    statefulset.kubernetes.io/pod-name: hearsay-1
  ports:
    - {name: game, port: 7777, targetPort: game, protocol: UDP}
