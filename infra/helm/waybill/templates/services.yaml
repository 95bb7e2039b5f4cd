{{- range $name := list "receiver" "monitor" "status-api" }}
{{- $this := dict "root" $ "name" $name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
spec:
  {{- if eq $name "monitor" }}
  # A monitor is not ready without its database, which is when the public page is needed most.
  publishNotReadyAddresses: true
  {{- end }}
  selector:
    {{- include "waybill.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- end }}
