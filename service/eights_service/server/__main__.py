from eights_service.server.command import main

main(prog_name="eights-server")
