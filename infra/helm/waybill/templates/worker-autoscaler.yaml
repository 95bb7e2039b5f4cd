{{- $worker := index .Values.services "delivery-worker" }}
{{- if $worker.autoscaling.enabled }}
{{- $this := dict "root" . "name" "delivery-worker" }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "waybill.name" $this }}
  minReplicaCount: {{ $worker.replicas }}
  maxReplicaCount: {{ $worker.autoscaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Age does not fall in proportion to workers, so each step is given time to show.
        scaleUp:
          policies:
            - { type: Percent, value: 100, periodSeconds: 60 }
        scaleDown:
          policies:
            - { type: Pods, value: 1, periodSeconds: 120 }
  triggers:
    # Age and not depth: a paused or slow endpoint makes the queue deep, and more workers would not help it.
    - type: prometheus
      metricType: Value
      metadata:
        serverAddress: {{ required "Set services.delivery-worker.autoscaling.prometheusUrl." $worker.autoscaling.prometheusUrl | quote }}
        query: max(waybill_queue_age_seconds{namespace="{{ .Release.Namespace }}"})
        threshold: {{ $worker.autoscaling.queueAgeSeconds | quote }}
        # Or a dead monitor would read as an empty queue.
        ignoreNullValues: 'false'
    # Age is zero for as long as the workers keep up, however narrowly.
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ $worker.autoscaling.cpuPercent | quote }}
{{- end }}
