apiVersion: v1
kind: Service
metadata:
  name: mongo
spec:
  selector: { app.kubernetes.io/name: mongo }
  ports: [{ name: client, port: 27017 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mongo
spec:
  serviceName: mongo
  selector:
    matchLabels: { app.kubernetes.io/name: mongo }
  template:
    metadata:
      labels: { app.kubernetes.io/name: mongo }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999 }
      containers:
        - name: mongo
          image: mongo:8.0
          args: [--quiet]
          env:
            - { name: MONGO_INITDB_ROOT_USERNAME, value: peirce }
            - name: MONGO_INITDB_ROOT_PASSWORD
              valueFrom: { secretKeyRef: { name: server-passwords, key: mongo } }
          ports: [{ name: client, containerPort: 27017 }]
          readinessProbe: { tcpSocket: { port: client } }
          volumeMounts: [{ name: data, mountPath: /data/db }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } } }
