{{- if .Values.monitoring.enabled }}
{{- $this := dict "root" . "name" "metrics" "labels" .Values.monitoring.labels }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: waybill
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  podMetricsEndpoints:
    - port: http
      interval: 15s
      authorization:
        credentials:
          name: {{ .Values.monitoring.keySecret | quote }}
          key: key
      # The labels that the rules and the dashboard expect.
      relabelings:
        - targetLabel: job
          replacement: waybill
        - targetLabel: service
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
{{- with .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  {{- . | nindent 2 }}
{{- end }}
{{- end }}
