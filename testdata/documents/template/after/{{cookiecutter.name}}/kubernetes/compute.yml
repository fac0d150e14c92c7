{# The worker role of a new cluster. -#}
classes:
- system.kubernetes.pool
{%- if cookiecutter.plugin == 'contrail' %}
- system.contrail.agent
{%- endif %}
- cluster.{{ cookiecutter.name }}
parameters:
  kubernetes:
    pool:
      network:
        {%- if cookiecutter.plugin == 'contrail' %}
        cnis:
        - opencontrail
        {%- elif cookiecutter.plugin == 'none' %}
        cnis: []
        {%- else %}
        cnis:
        - {{ cookiecutter.plugin }}
        {%- endif %}
        mtu: {{ cookiecutter.sdn_mtu | default(1500) }}
