parameters:
  shop:
    host: shop.${domain}
    password: ?{plain:${_reclass_:name:path}/db}
