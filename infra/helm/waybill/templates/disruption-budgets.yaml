{{- range $name, $_ := .Values.services }}
{{- $this := dict "root" $ "name" $name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  # Or an outage of the database, which leaves no pod ready, would block every drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "waybill.selector" $this | nindent 6 }}
{{- end }}
