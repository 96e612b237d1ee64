apiVersion: v2
name: usher
description: One small operator and admission server for AI workloads on Kubernetes
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.31.0-0"
keywords: [ai, gpu, operator, admission, kueue, ray]
