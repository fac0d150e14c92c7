def token() -> str:
    return __salt__["pillar.get"]("shop:client:token") or __pillar__["shop"]["client"]["old_token"]
