{%- from "shop/map.jinja" import server with context %}
check:
  url: {{ server.get('health', {}).get('url', '/') }}
