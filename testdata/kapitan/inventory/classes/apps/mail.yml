parameters:
  mail:
    sender: orders@${domain}
    token: ?{base64:${_reclass_:name:path}/mail||random:str|base64}
