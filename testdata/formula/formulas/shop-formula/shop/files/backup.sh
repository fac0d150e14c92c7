#!/bin/sh
shop-dump > "$(salt-call --out txt pillar.get shop:server:backup:folder)"/shop.dump
