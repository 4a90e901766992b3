id: smart_home
families:
  - id: room_sensor
    description_terse: Read a sensor in a room of the home.
    variants:
      - name: read_humidity_sensor
        qualifier: humidity
        description: Read the humidity sensor in a room through the smart home hub. Returns a percentage and its recent trend.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: What's the humidity in the nursery?
        query_arguments: {room: nursery}
        query_implied: How muggy is the air in the basement right now?
      - name: read_motion_sensor
        qualifier: motion
        description: Read a room's motion sensor through the smart home hub, returning its state and when it last triggered.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Has the motion sensor in the garage picked anything up?
        query_arguments: {room: garage}
        query_implied: Is somebody walking around in the hallway?
      - name: read_noise_sensor
        qualifier: noise
        description: Read the noise sensor in a room. The smart home hub returns the recent average and peak in decibels.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Give me the noise reading for the playroom.
        query_arguments: {room: playroom}
        query_implied: How loud are the kids being in the den?
      - name: read_leak_sensor
        qualifier: leak
        description: Read the state of the leak sensor that the smart home hub has paired with a room, along with its battery level.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Check the leak sensor in the utility room.
        query_arguments: {room: utility room}
        query_implied: I'm worried a pipe has burst. Is there a puddle on the bathroom floor?
  - id: appliance_start
    description_terse: Start an appliance in a room of the home.
    variants:
      - name: start_dishwasher_appliance
        qualifier: dishwasher
        description: Start the dishwasher in a room on its default program. The smart home hub checks that the appliance is latched first.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Run the dishwasher in the kitchen.
        query_arguments: {room: kitchen}
        query_implied: The dirty plates and cutlery are all loaded in the kitchen. Get them going.
      - name: start_dryer_appliance
        qualifier: dryer
        description: Start a room's tumble dryer through the smart home hub. The appliance runs its default program and stops by itself.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Could you start the dryer in the laundry room?
        query_arguments: {room: laundry room}
        query_implied: The towels are washed but still wet, so I've moved them to the other machine in the basement. Switch it on.
      - name: start_vacuum_appliance
        qualifier: vacuum
        description: Start the robot vacuum on its default program in one room. The smart home hub docks the appliance afterwards.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: vacuum the dining room
        query_arguments: {room: dining room}
        query_implied: There are crumbs and dog hair all over the living room carpet. Deal with it, please.
      - name: start_kettle_appliance
        qualifier: kettle
        description: Start the kettle in a room from the smart home hub. The appliance will not run if it is empty.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Put the kettle on in the kitchen, would you?
        query_arguments: {room: kitchen}
        query_implied: I'm dying for a cup of tea. Get things started in the kitchen.
  - id: climate_mode
    description_terse: Set the climate mode for a room of the home.
    variants:
      - name: set_heating_mode
        qualifier: heating
        description: Set a room's climate unit to heating mode. The smart home hub holds it at the saved comfort setting.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Turn the heating on in the study.
        query_arguments: {room: study}
        query_implied: I'm shivering here in the bedroom, do something.
      - name: set_cooling_mode
        qualifier: cooling
        description: Set the climate unit in a room to cooling mode through the smart home hub, until it reaches the saved setting.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Switch the guest room over to cooling.
        query_arguments: {room: guest room}
        query_implied: It's 33 Celsius in the attic and I'm melting. Make it bearable.
      - name: set_ventilation_mode
        qualifier: ventilation
        description: Set a room's climate unit to ventilation mode, in which the smart home hub draws in air from outside.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: I want the home office on ventilation mode.
        query_arguments: {room: home office}
        query_implied: The kitchen reeks of fried fish. Can you get rid of the smell?
      - name: set_dehumidify_mode
        qualifier: dehumidify
        description: Set the climate unit in a room to dehumidify mode. The smart home hub pauses it when the tank fills.
        parameters:
          room: {type: string, description: Room name}
        required: [room]
        query: Please dehumidify the cellar.
        query_arguments: {room: cellar}
        query_implied: The basement is so damp that mold is starting. Pull the moisture out of it.
  - id: utility_meter
    description_terse: Report one of the home's meters for a day.
    variants:
      - name: report_electricity_meter
        qualifier: electricity
        description: Report what the smart home hub logged on the electricity meter for one day, as hourly totals imported from the grid.
        parameters:
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [date]
        query: What did the electricity meter log on 2 November 2023?
        query_arguments: {date: "2023-11-02"}
        query_implied: How much did we buy from the power company on 14 November 2023 to keep the lights and sockets going?
      - name: report_gas_meter
        qualifier: gas
        description: Report one day of hourly totals from the gas meter, as logged by the smart home hub in cubic meters.
        parameters:
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [date]
        query: Show our gas usage for December 1, 2023.
        query_arguments: {date: "2023-12-01"}
        query_implied: How many therms did the furnace burn on December 5, 2023?
      - name: report_water_meter
        qualifier: water
        description: Report the water meter's hourly totals for a day. The smart home hub logs them at the mains inlet.
        parameters:
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [date]
        query: Water meter figures for 2023-08-17, please.
        query_arguments: {date: "2023-08-17"}
        query_implied: We filled the paddling pool and left the sprinkler on, on 9 August 2023. How many liters did we get through that day?
      - name: report_solar_meter
        qualifier: solar
        description: Report a day's generation on the solar meter, in hourly totals that the smart home hub logged from the inverter.
        parameters:
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [date]
        query: What was our solar output on 21 June 2023?
        query_arguments: {date: "2023-06-21"}
        query_implied: How did the panels on the roof do on 4 July 2023?
