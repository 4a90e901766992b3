id: clinic
families:
  - id: specialist_appointment
    description_terse: Book a patient an appointment with a specialist.
    variants:
      - name: book_dermatology_appointment
        qualifier: dermatology
        description: Book a patient the first free appointment with a dermatology specialist at the clinic on the given date.
        parameters:
          patient_id: {type: string, description: Patient number}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [patient_id, date]
        query: Book patient P-20841 into dermatology next week, on 9 March 2027.
        query_arguments: {patient_id: P-20841, date: "2027-03-09"}
        query_implied: I have an itchy rash on both elbows that won't clear. Can I see someone next Tuesday, 16 March 2027? I'm patient P-20841.
      - name: book_cardiology_appointment
        qualifier: cardiology
        description: Book a cardiology appointment at the clinic. The patient has an ECG first and sees the specialist on the same date.
        parameters:
          patient_id: {type: string, description: Patient number}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [patient_id, date]
        query: I'd like a cardiology appointment next Tuesday, April 6, 2027. My patient number is P-77310.
        query_arguments: {patient_id: P-77310, date: "2027-04-06"}
        query_implied: My GP wants a consultant to follow up on my heart murmur. Patient P-77310, and next Tuesday, April 13, 2027, suits me.
      - name: book_orthopedics_appointment
        qualifier: orthopedics
        description: Book a patient an appointment in the clinic's orthopedics department, with whichever specialist is on duty that date.
        parameters:
          patient_id: {type: string, description: Patient number}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [patient_id, date]
        query: Orthopedics slot for P-45629 next week, on 2027-02-18, please.
        query_arguments: {patient_id: P-45629, date: "2027-02-18"}
        query_implied: Patient P-45629 wants to talk to a surgeon about a knee replacement. Fit her in next week, on 25 February 2027.
      - name: book_ophthalmology_appointment
        qualifier: ophthalmology
        description: Book an appointment with the clinic's ophthalmology specialist. The patient should not plan to drive on that date.
        parameters:
          patient_id: {type: string, description: Patient number}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [patient_id, date]
        query: Can ophthalmology see patient P-13058 next week, on 11 May 2027? Please book it.
        query_arguments: {patient_id: P-13058, date: "2027-05-11"}
        query_implied: My cataracts are getting worse and I'd like them looked at next week, on 18 May 2027. Patient P-13058.
  - id: lab_results
    description_terse: Get a patient's latest lab results.
    variants:
      - name: get_glucose_results
        qualifier: glucose
        description: Get a patient's latest glucose results from the clinic's lab, with the fasting value and its reference range.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: What were the glucose results for patient P-58812?
        query_arguments: {patient_id: P-58812}
        query_implied: Did my blood work show I'm prediabetic? I'm P-58812.
      - name: get_cholesterol_results
        qualifier: cholesterol
        description: Get the latest cholesterol results that the clinic's lab holds for a patient, each value flagged against its reference range.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Pull up P-90467's cholesterol numbers.
        query_arguments: {patient_id: P-90467}
        query_implied: Patient P-90467 has been on statins for six months. Has his LDL come down?
      - name: get_thyroid_results
        qualifier: thyroid
        description: Get a patient's latest thyroid function results. The clinic's lab lists each hormone value beside its reference range.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Is my thyroid panel back yet? Patient number P-36175.
        query_arguments: {patient_id: P-36175}
        query_implied: Before I renew the levothyroxine for P-36175, show me her last TSH.
      - name: get_iron_results
        qualifier: iron
        description: Get the latest iron results for a patient from the clinic's lab, including the ferritin value and reference range.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: I'm patient P-62903 and I'd like to see my iron levels.
        query_arguments: {patient_id: P-62903}
        query_implied: They took blood to find out whether I'm anemic. What did it show? P-62903.
  - id: vaccination_record
    description_terse: Check a patient's vaccination record.
    variants:
      - name: check_influenza_vaccination
        qualifier: influenza
        description: Check the clinic's record of a patient's influenza vaccination, returning the last dose and whether another is due.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Has patient P-24790 had the influenza vaccine?
        query_arguments: {patient_id: P-24790}
        query_implied: Did I get my flu shot this season? My number is P-24790.
      - name: check_tetanus_vaccination
        qualifier: tetanus
        description: Check when a patient last had a tetanus vaccination dose, and whether the clinic's record shows a booster due.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: When was P-81346's last tetanus booster?
        query_arguments: {patient_id: P-81346}
        query_implied: Patient P-81346 stepped on a rusty nail. Is he up to date on the shot for that?
      - name: check_measles_vaccination
        qualifier: measles
        description: Check a patient's measles vaccination record at the clinic. Reports each dose given and any still due.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Please confirm that my son, patient P-50274, is vaccinated against measles.
        query_arguments: {patient_id: P-50274}
        query_implied: The school is asking whether my son has had both his MMR jabs. He's P-50274.
      - name: check_rabies_vaccination
        qualifier: rabies
        description: Check whether the clinic has a rabies vaccination on record for a patient, and when the next dose falls due.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Look up the rabies vaccination status of P-19538.
        query_arguments: {patient_id: P-19538}
        query_implied: I'm starting a job handling bats and stray dogs. Am I immunized against the virus they're known for? Patient P-19538.
  - id: imaging_report
    description_terse: Fetch a patient's latest imaging report.
    variants:
      - name: fetch_mri_report
        qualifier: mri
        description: Fetch the radiologist's report on a patient's latest MRI scan from the clinic's imaging archive, with findings and conclusion.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Get me the MRI report for patient P-73021.
        query_arguments: {patient_id: P-73021}
        query_implied: What did they find when I lay in that noisy magnet tube for forty minutes? I'm patient P-73021.
      - name: fetch_ultrasound_report
        qualifier: ultrasound
        description: Fetch a patient's latest ultrasound report from the clinic's imaging archive. It includes measurements and the radiologist's findings.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Could I read the write-up of my ultrasound? P-48156.
        query_arguments: {patient_id: P-48156}
        query_implied: I'd like the write-up from when they put gel on my bump and looked at the baby. Patient P-48156.
      - name: fetch_mammogram_report
        qualifier: mammogram
        description: Fetch the report on the latest mammogram in the clinic's imaging archive for a patient, with the radiologist's findings and category.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Patient P-65487 is asking for her mammogram report.
        query_arguments: {patient_id: P-65487}
        query_implied: What came of my routine breast screening, the one where they squeeze you between two plates? P-65487.
      - name: fetch_endoscopy_report
        qualifier: endoscopy
        description: Fetch a patient's latest endoscopy report, with findings and any biopsy notes, from the imaging archive at the clinic.
        parameters:
          patient_id: {type: string, description: Patient number}
        required: [patient_id]
        query: Open the endoscopy findings for P-30962.
        query_arguments: {patient_id: P-30962}
        query_implied: They put a camera down my throat last month. What did it show? My patient number is P-30962.
