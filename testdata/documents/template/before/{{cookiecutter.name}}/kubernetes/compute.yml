{# The worker role of a new cluster. -#}
classes:
- system.kubernetes.pool
{%- if cookiecutter.sdn == 'contrail' %}
- system.contrail.agent
{%- endif %}
- cluster.{{ cookiecutter.name }}
parameters:
  kubernetes:
    pool:
      network:
        {%- if cookiecutter.sdn == 'contrail' %}
        engine: opencontrail
        {%- elif cookiecutter.sdn == 'none' %}
        engine: none
        {%- else %}
        engine: {{ cookiecutter.sdn }}
        {%- endif %}
        mtu: {{ cookiecutter.sdn_mtu | default(1500) }}
