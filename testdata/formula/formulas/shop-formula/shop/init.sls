{%- from "shop/map.jinja" import server as shop, client with context %}
{%- if shop.enabled %}

shop_package:
  pkg.installed:
  - name: {{ shop.package }}
  - version: {{ shop.get('version', 'latest') }}

/etc/shop/shop.conf:
  file.managed:
  - source: salt://shop/files/shop.conf
  - template: jinja

{%- for name, site in shop.get('site', {}).iteritems() %}

/etc/shop/sites/{{ name }}.conf:
  file.managed:
  - source: salt://shop/files/site.conf
  - template: jinja
  - defaults:
      site_name: {{ name }}
  - context:
      limits: {{ site.get('limits', {}) | yaml }}

{%- if 'tls' in site %}

/etc/shop/sites/{{ name }}.key:
  file.managed:
  - contents_pillar: shop:server:site:{{ name }}:tls:key
{%- endif %}
{%- endfor %}

/etc/shop/plugins.yml:
  file.serialize:
  - dataset: {{ shop.get('plugins', {}) | yaml }}

/usr/local/bin/shop-backup:
  file.managed:
  - source: salt://shop/files/backup.sh
{%- endif %}

shop_client:
  cmd.run:
  - name: shop-client --retries {{ client.retries }} --user {{ salt['pillar.get']('shop:client:login:user', 'nobody') }}
