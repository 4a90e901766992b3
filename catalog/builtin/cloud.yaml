id: cloud
families:
  - id: server_metrics
    description_terse: Get metrics for a cloud server.
    variants:
      - name: get_cpu_metrics
        qualifier: cpu
        description: Get CPU metrics for a cloud server over the past hour, sampled each minute as percent utilization.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: Show CPU usage on web-03.
        query_arguments: {server: web-03}
        query_implied: Are all the cores pegged on api-11?
      - name: get_memory_metrics
        qualifier: memory
        description: Get the past hour of memory metrics for a cloud server, with resident, cached and free bytes sampled each minute.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: How's memory looking on worker-07?
        query_arguments: {server: worker-07}
        query_implied: Is worker-02 running out of RAM and about to start swapping?
      - name: get_disk_metrics
        qualifier: disk
        description: Get a cloud server's disk metrics for the past hour. Capacity and IOPS are sampled for each volume.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: I need the disk metrics for batch-01.
        query_arguments: {server: batch-01}
        query_implied: How close is /var to filling up on build-05?
      - name: get_network_metrics
        qualifier: network
        description: Get network metrics sampled on a cloud server in the past hour, covering inbound and outbound bytes for each interface.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: Pull the network stats from edge-09.
        query_arguments: {server: edge-09}
        query_implied: Is edge-04 saturating its gigabit link or dropping packets?
  - id: server_logs
    description_terse: Tail a log on a cloud server.
    variants:
      - name: tail_http_log
        qualifier: http
        description: Tail the HTTP log on a cloud server, returning the newest hundred lines with method, path and status.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: Tail the HTTP log on web-08.
        query_arguments: {server: web-08}
        query_implied: Which URLs have been giving visitors 404s on web-12 just now?
      - name: tail_ssh_log
        qualifier: ssh
        description: Tail a cloud server's SSH log. The newest hundred lines show accepted and rejected sessions with their source address.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: What's in the ssh log on bastion-01?
        query_arguments: {server: bastion-01}
        query_implied: Who has opened a remote shell on bastion-02 lately?
      - name: tail_cron_log
        qualifier: cron
        description: Tail the cron log of a cloud server, giving the newest hundred lines with each command and its exit code.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: Let me see the latest cron log entries from batch-06.
        query_arguments: {server: batch-06}
        query_implied: Did the job that's scheduled for 2 a.m. every night actually fire on batch-03?
      - name: tail_kernel_log
        qualifier: kernel
        description: Tail the kernel log on a cloud server. Returns the newest hundred lines, including driver and hardware messages.
        parameters:
          server: {type: string, description: Server hostname}
        required: [server]
        query: gpu-02 rebooted by itself, grab its kernel log
        query_arguments: {server: gpu-02}
        query_implied: What does dmesg say on gpu-04?
  - id: dns_record
    description_terse: Add a DNS record to a cloud zone.
    variants:
      - name: add_mx_record
        qualifier: mx
        description: Add an MX record to a DNS zone hosted in the cloud, naming an exchange server at priority 10.
        parameters:
          name: {type: string, description: Full domain name}
          value: {type: string, description: Record value}
        required: [name, value]
        query: Add an MX record on example.com with the value mail.example.net.
        query_arguments: {name: example.com, value: mail.example.net}
        query_implied: Email sent to anyone at example.org should be delivered to inbound.example.net. Set that up in DNS.
      - name: add_cname_record
        qualifier: cname
        description: Add a CNAME record to a cloud DNS zone, so that one name resolves to another server's canonical name.
        parameters:
          name: {type: string, description: Full domain name}
          value: {type: string, description: Record value}
        required: [name, value]
        query: Create a CNAME from docs.example.com to pages.example.net.
        query_arguments: {name: docs.example.com, value: pages.example.net}
        query_implied: Make shop.example.org an alias of storefront.example.net.
      - name: add_txt_record
        qualifier: txt
        description: Add a TXT record holding free-form text to a DNS zone. Every cloud name server carries it within a minute.
        parameters:
          name: {type: string, description: Full domain name}
          value: {type: string, description: Record value}
        required: [name, value]
        query: example.com needs a TXT record that says "build=4417".
        query_arguments: {name: example.com, value: build=4417}
        query_implied: To prove we own example.org, the vendor wants the string "site-verification=8f3a91" published in its DNS.
      - name: add_aaaa_record
        qualifier: aaaa
        description: Add an AAAA record to a DNS zone in the cloud, mapping a name to a server's IPv6 address.
        parameters:
          name: {type: string, description: Full domain name}
          value: {type: string, description: Record value}
        required: [name, value]
        query: New AAAA record please, api.example.com to 2001:db8::25.
        query_arguments: {name: api.example.com, value: "2001:db8::25"}
        query_implied: Point vpn.example.org at 2001:db8:7::1.
  - id: managed_database
    description_terse: Create a managed database in the cloud.
    variants:
      - name: create_relational_database
        qualifier: relational
        description: Create a managed relational database on a new cloud server, with daily backups. Returns its connection string.
        parameters:
          name: {type: string, description: Database name}
        required: [name]
        query: Create a relational database called billing-prod.
        query_arguments: {name: billing-prod}
        query_implied: Spin up something like Postgres, with tables, joins and foreign keys, and call it orders-prod.
      - name: create_graph_database
        qualifier: graph
        description: Create a managed graph database for nodes and edges, and return the connection string of its cloud server.
        parameters:
          name: {type: string, description: Database name}
        required: [name]
        query: We need a graph database named fraud-rings.
        query_arguments: {name: fraud-rings}
        query_implied: I want a Neo4j-style store named social-dev for friend-of-a-friend lookups.
      - name: create_vector_database
        qualifier: vector
        description: Create a managed vector database with a similarity index. The connection string is returned once the cloud server is up.
        parameters:
          name: {type: string, description: Database name}
        required: [name]
        query: Provision a vector database, name it search-staging.
        query_arguments: {name: search-staging}
        query_implied: Our RAG pipeline needs somewhere to keep its embeddings. Make one called kb-chunks.
      - name: create_timeseries_database
        qualifier: timeseries
        description: Create a managed timeseries database on a cloud server, with automatic downsampling, and return its connection string.
        parameters:
          name: {type: string, description: Database name}
        required: [name]
        query: Can you set up a timeseries database under the name plant-telemetry?
        query_arguments: {name: plant-telemetry}
        query_implied: We'll be writing a stamped reading from each turbine every second, InfluxDB style. Give us a store called turbine-feed.
