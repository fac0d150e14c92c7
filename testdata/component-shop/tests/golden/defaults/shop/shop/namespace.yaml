apiVersion: v1
kind: Namespace
metadata:
  name: syn-shop
