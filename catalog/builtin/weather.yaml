id: weather
families:
  - id: daily_forecast
    description_terse: Get one part of the weather forecast for a location.
    variants:
      - name: get_rain_forecast
        qualifier: rain
        description: Get the rain forecast for a location on one date, with hourly probability and millimeters from the weather service.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: How much rain is expected in Manchester tomorrow, 12 April 2027?
        query_arguments: {location: Manchester, date: "2027-04-12"}
        query_implied: Will I need an umbrella in Lisbon tomorrow, 3 May 2027?
      - name: get_wind_forecast
        qualifier: wind
        description: Get the weather service's hourly wind forecast for a location and date, covering speed, gusts and direction.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: Wind forecast for Wellington for today, 8 February 2027.
        query_arguments: {location: Wellington, date: "2027-02-08"}
        query_implied: Would a kite stay up in Scheveningen this afternoon, 20 June 2027?
      - name: get_temperature_forecast
        qualifier: temperature
        description: Get the hourly temperature forecast for a location, along with the high and low that the weather service expects on that date.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: What will the temperature be in Denver tomorrow, March 15, 2027?
        query_arguments: {location: Denver, date: "2027-03-15"}
        query_implied: T-shirt or thick sweater for Madrid today, 28 March 2027?
      - name: get_fog_forecast
        qualifier: fog
        description: Get the fog forecast for a location on a given date. The weather service reports hourly visibility in meters.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: Is fog likely in Venice tonight, 19 January 2027?
        query_arguments: {location: Venice, date: "2027-01-19"}
        query_implied: Will I be able to see across the bay in San Francisco tomorrow, July 9, 2027, or will it be a pea-souper?
  - id: hazard_warnings
    description_terse: List weather warnings in force for a location.
    variants:
      - name: list_flood_warnings
        qualifier: flood
        description: List the flood warnings that the weather service has in force for a location, with severity and expiry.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: Are there any flood warnings for York?
        query_arguments: {location: York}
        query_implied: The river in Passau is nearly over its banks. Have the authorities put anything out?
      - name: list_wildfire_warnings
        qualifier: wildfire
        description: List wildfire warnings in force around a location. The weather service gives each a severity and any evacuation advice.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: Check Santa Rosa, California for wildfire warnings.
        query_arguments: {location: "Santa Rosa, California"}
        query_implied: There's an orange glow over the forest outside Kelowna and ash on my porch. Is there an official notice?
      - name: list_avalanche_warnings
        qualifier: avalanche
        description: List the weather service's avalanche warnings in force for a mountain location, with severity on the five-level scale.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: What avalanche warnings are out for Chamonix right now?
        query_arguments: {location: Chamonix}
        query_implied: We're heading off-piste above Verbier. Has anyone flagged the snowpack as likely to slide?
      - name: list_tornado_warnings
        qualifier: tornado
        description: List tornado warnings in force for a location, including severity and the path that the weather service projects.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: any tornado warnings in Tulsa
        query_arguments: {location: Tulsa}
        query_implied: My neighbor swears he saw a funnel cloud west of Wichita. Are we being told to get to the basement?
  - id: outdoor_index
    description_terse: Get an outdoor exposure index for a location.
    variants:
      - name: get_uv_index
        qualifier: uv
        description: Get the current UV index at a location from the weather service, with advice on safe outdoor exposure.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: What's the UV index in Brisbane?
        query_arguments: {location: Brisbane}
        query_implied: I burn easily. Do I need the factor 50 in Málaga right now?
      - name: get_pollen_index
        qualifier: pollen
        description: Get a location's current pollen index. The weather service rates outdoor exposure to grass, tree and weed types separately.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: Tell me how high the pollen is in Atlanta at the moment.
        query_arguments: {location: Atlanta}
        query_implied: Is my hay fever going to play up if I go out in Oxford now?
      - name: get_pollution_index
        qualifier: pollution
        description: Get the current pollution index for a location, which the weather service bases on outdoor exposure to particulates and ozone.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: Current pollution level in Kraków, please.
        query_arguments: {location: Kraków}
        query_implied: How bad is the smog in Delhi? I'm wondering whether to wear a mask.
      - name: get_mosquito_index
        qualifier: mosquito
        description: Get the current mosquito index for a location, an estimate of outdoor exposure that the weather service derives from breeding conditions.
        parameters:
          location: {type: string, description: Town or area}
        required: [location]
        query: How bad is mosquito activity in Houston just now?
        query_arguments: {location: Houston}
        query_implied: We're about to sit out on the porch in Savannah. Will we get eaten alive without DEET?
  - id: almanac_times
    description_terse: Look up the time of a daily almanac event at a location.
    variants:
      - name: get_sunrise_time
        qualifier: sunrise
        description: Look up the local time of sunrise for a location and date in the weather service's almanac.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: When is sunrise in Oslo on 1 March 2027?
        query_arguments: {location: Oslo, date: "2027-03-01"}
        query_implied: When does day break in Siem Reap on 14 February 2027?
      - name: get_sunset_time
        qualifier: sunset
        description: Look up sunset in the weather service's almanac. Returns the local time for the given location and date.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: I need the sunset time for Santorini on 22 August 2027.
        query_arguments: {location: Santorini, date: "2027-08-22"}
        query_implied: We're hiking near Keswick on 30 October 2027. What time does it get dark?
      - name: get_moonrise_time
        qualifier: moonrise
        description: Look up the local time of moonrise, and the phase, that the weather service's almanac gives for a location and date.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: Moonrise in Sedona on May 20, 2027?
        query_arguments: {location: Sedona, date: "2027-05-20"}
        query_implied: I want to photograph the lunar disc just as it clears the horizon in Athens on 18 July 2027. When should I be ready?
      - name: get_tide_time
        qualifier: tide
        description: Look up the local time of each high and low tide at a coastal location on a date, from the weather service's almanac.
        parameters:
          location: {type: string, description: Town or area}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [location, date]
        query: What time is low tide at Whitby on 5 June 2027?
        query_arguments: {location: Whitby, date: "2027-06-05"}
        query_implied: When will the sea be far enough out for rock pooling at Lyme Regis on 7 August 2027?
