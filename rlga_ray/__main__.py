from rlga_ray.cli.app import main

main()
