# The same model, tuned for throughput. It shares the download of service.yaml, and needs KEDA.
apiVersion: aim.eai.amd.com/v1alpha1
kind: AIMService
metadata:
  name: qwen-batch
spec:
  model:
    image: amdenterpriseai/aim-qwen-qwen3-32b:0.10.0
  overrides:
    metric: throughput
  minReplicas: 1
  maxReplicas: 4
  autoScaling:
    metrics:
      - type: PodMetric
        podmetric:
          metric:
            metricNames: [vllm:num_requests_waiting]
          target: {type: AverageValue, averageValue: "8"}
