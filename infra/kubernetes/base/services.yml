apiVersion: apps/v1
kind: Deployment
metadata:
  name: analyst
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: analyst }
  template:
    metadata:
      labels: { app.kubernetes.io/component: analyst }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: analyst
          image: peirce-analyst
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
            - secretRef: { name: peirce-models, optional: true }
          resources:
            requests: { cpu: 500m, memory: 3Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: synthesizer
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: synthesizer }
  template:
    metadata:
      labels: { app.kubernetes.io/component: synthesizer }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: synthesizer
          image: peirce-synthesizer
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
            - secretRef: { name: peirce-models, optional: true }
          resources:
            requests: { cpu: 100m, memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: challenger
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: challenger }
  template:
    metadata:
      labels: { app.kubernetes.io/component: challenger }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: challenger
          image: peirce-challenger
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
            - secretRef: { name: peirce-models, optional: true }
          resources:
            requests: { cpu: 500m, memory: 3Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: integrator
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: integrator }
  template:
    metadata:
      labels: { app.kubernetes.io/component: integrator }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: integrator
          image: peirce-integrator
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
            - secretRef: { name: peirce-models, optional: true }
          resources:
            requests: { cpu: 100m, memory: 1Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: verdict
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: verdict }
  template:
    metadata:
      labels: { app.kubernetes.io/component: verdict }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: verdict
          image: peirce-verdict
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: aggregator
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: aggregator }
  template:
    metadata:
      labels: { app.kubernetes.io/component: aggregator }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      containers:
        - name: aggregator
          image: peirce-aggregator
          ports: [{ name: http, containerPort: 9464 }]
          envFrom:
            - configMapRef: { name: peirce }
            - secretRef: { name: peirce-servers }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
