class_mappings_match_path: true
class_mappings:
- live/* stage.live
- test/* stage.test
