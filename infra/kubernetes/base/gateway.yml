apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/component: gateway }
    spec:
      containers:
        - name: gateway
          image: peirce-gateway
          ports: [{ name: http, containerPort: 8000 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
            - secretRef: { name: peirce-gateway }
          resources:
            requests: { cpu: 100m, memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports: [{ name: http, port: 8000, targetPort: http }]
