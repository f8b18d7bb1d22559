import codec_table
import service

assert service.ready.is_set()
