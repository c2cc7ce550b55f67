apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hearsay
spec:
  serviceName: hearsay
  podManagementPolicy: Parallel  # No world waits for another to start.
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  selector:
    matchLabels:
      app.kubernetes.io/name: hearsay

  template:
    metadata:
      labels:
        app.kubernetes.io/name: hearsay
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # They would be HEARSAY_* variables, as settings are.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise every mount would open the database to the group again.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault

      containers:
        - name: server
          image: hearsay
          args: [serve]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: HEARSAY_SETTINGS
              value: /etc/hearsay/$(POD_NAME).toml
            - name: HEARSAY_DATA
              value: /var/lib/hearsay/data
            - name: HEARSAY_LISTEN
              value: 0.0.0.0:7777
            - name: HEARSAY_METRICS
              value: 0.0.0.0:9777
            - name: HEARSAY_LOG_FORMAT
              value: json
            - name: HEARSAY_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: hearsay
                  key: password
                  optional: true
          ports:
            - {name: game, containerPort: 7777, protocol: UDP}
            - {name: metrics, containerPort: 9777, protocol: TCP}

          # Start-up may have to copy and migrate a large database, so it has 15 minutes.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 3
            failureThreshold: 6

          # There is no CPU limit, because throttling would make ticks late.
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/hearsay}
            - {name: settings, mountPath: /etc/hearsay, readOnly: true}
            - {name: tmp, mountPath: /tmp}

      volumes:
        - name: settings
          configMap:
            name: hearsay-settings
        - name: tmp
          emptyDir: {}

  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        # The class must be a block device with a file system. SQLite is not safe on NFS or SMB.
        # storageClassName: my-block-storage
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
