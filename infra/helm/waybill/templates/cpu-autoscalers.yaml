{{- range $name, $service := omit .Values.services "delivery-worker" }}
{{- if ($service.autoscaling).enabled }}
{{- $this := dict "root" $ "name" $name }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "waybill.name" $this }}
  minReplicas: {{ $service.replicas }}
  maxReplicas: {{ $service.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ $service.autoscaling.cpuPercent }}
{{- end }}
{{- end }}
